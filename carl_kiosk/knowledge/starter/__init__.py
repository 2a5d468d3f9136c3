"""Starter knowledge: what Carl knows before its owner adds anything."""
