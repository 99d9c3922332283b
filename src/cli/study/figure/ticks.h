// Round numbers for a legend.
#ifndef GNOMON_CLI_STUDY_FIGURE_TICKS_H
#define GNOMON_CLI_STUDY_FIGURE_TICKS_H

#define TICK_TEXT_SIZE 32

// Returns the least of 1, 2 and 5 times a power of ten that is no less than `least`.
double round_step(double least);

// Widens a range to multiples of a round step, with at most a dozen of them.
void round_range(double range[2]);

// Writes a value with the decimals that `step` needs, a true minus sign, and commas from 10,000 up.
void format_tick(double value, double step, char text[TICK_TEXT_SIZE]);

#endif
