"""The one source of the version. A test keeps the plugin manifests equal to it."""

VERSION = "0.1.0"
