#pragma once

namespace carom {

// Writes what fmt's "{}" does for a finite number that is not zero, but quicker, and returns the end.
// It may touch 32 bytes.
char* writeShortestDecimal(char* out, double value);

}  // namespace carom
