"""The calculator: sums, percentages, units, cooking measures, times, dates and Roman numerals."""
