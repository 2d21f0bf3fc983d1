"""A small client for REST APIs. client.py is the place to start reading."""
