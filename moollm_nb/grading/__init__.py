"""Grading: a student's commands, played again in the teacher's world."""
