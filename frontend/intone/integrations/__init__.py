"""Adapters for the frameworks of voice agents. Each needs the extra of its name."""
