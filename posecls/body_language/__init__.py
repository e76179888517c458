"""Movement, stance, gestures, face and voice."""
