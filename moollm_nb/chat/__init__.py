"""The JSON Lines chat log and its three programs."""
