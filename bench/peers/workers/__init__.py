"""The peers' sides. Each runs in their environment and prints one JSON object."""
