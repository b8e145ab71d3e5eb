"""Icons and sample data. A package, so that importlib.resources finds them however the app is installed."""
