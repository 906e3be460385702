"""Rooms ask for goods with scores, and bots and belts bring them along real exits."""
