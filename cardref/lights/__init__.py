"""The table's events over MQTT, for lights and Home Assistant."""
