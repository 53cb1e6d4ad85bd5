"""The HTTP service: it decodes a request, makes one call to the store and passes the JSON back."""
