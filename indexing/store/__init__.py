"""The files of a store. A format's reader and writer share a module."""
