"""The error for a mistake in how hwmodel is asked to work. It imports nothing, so CMake's compiler starts fast."""


class ConfigError(ValueError):
    """A mistake in a configuration file or an override. The message is complete, so show it without a traceback."""
