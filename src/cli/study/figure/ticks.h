// Round numbers for a legend.
#ifndef GNOMON_CLI_STUDY_FIGURE_TICKS_H
#define GNOMON_CLI_STUDY_FIGURE_TICKS_H

#define TICK_TEXT_SIZE 32

// Returns the least of 1, 2 and 5 times a power of ten that is no less than `least`.
double round_step(double least);

// Widens a range to multiples of a round step, with about a dozen of them at most.
void round_range(double range[2]);

// Writes a value with the decimals that `step` needs, and commas from 10,000 up. The font has no minus
// sign, so an en dash stands for it.
void format_tick(double value, double step, char text[TICK_TEXT_SIZE]);

#endif
