"""The buttons, lights and buzzer on the pins."""
