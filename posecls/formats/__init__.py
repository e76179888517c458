"""Sample files and landmark files, in and out."""
