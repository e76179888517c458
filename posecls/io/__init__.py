"""Files in and out: formats, finding inputs, safe writing and the cache."""
