"""What the build hook does to MediaPipe's networks."""
