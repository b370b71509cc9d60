"""Classify: is a line pseudocode, prose or C++, and which conventions does a file follow?"""
