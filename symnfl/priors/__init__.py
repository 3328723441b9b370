"""Rao, Gordon and Spears' question, asked of one given prior: can anybody learn under it?"""
