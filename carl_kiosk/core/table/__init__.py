"""The table mode's policy: a family meal, where a needless banner costs more than a missed one."""
