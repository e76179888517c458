"""BlazePose on LiteRT: from pictures to poses."""
