"""Results made visible: tables, pictures, video and a page."""
