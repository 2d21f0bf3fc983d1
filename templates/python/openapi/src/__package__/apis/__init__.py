"""One module an API: where it is, and the credentials that it takes."""
