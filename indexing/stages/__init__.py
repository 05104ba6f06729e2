"""The steps of a build. Each maps finished folders and settings to a new folder."""
