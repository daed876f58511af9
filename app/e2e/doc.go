// Package e2e holds whole journeys through the built programs, and the benchmarks of their footprint.
package e2e
