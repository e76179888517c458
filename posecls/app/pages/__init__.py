"""The app's pages, and what their forms do."""
