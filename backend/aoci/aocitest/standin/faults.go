package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"aocitray/backend/aoci/aocitest/knobs"
)

// reach logs a step and acts out the faults that a test has set for it.
func (r repo) reach(step string) knobs.Faults {
	if path := os.Getenv(knobs.LogVariable); path != "" {
		entry := knobs.Call{Step: step, Root: r.root, PID: os.Getpid(), Args: os.Args[1:]}
		for _, variable := range os.Environ() {
			if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AOCI_") && value != "" {
				entry.Variables = append(entry.Variables, name)
			}
		}
		appendLine(path, entry)
	}
	faults := r.faults()
	time.Sleep(faults.Delay[step])
	for slices.Contains(faults.Hold, step) {
		time.Sleep(20 * time.Millisecond)
		faults = r.faults()
	}
	if slices.Contains(faults.Crash, step) {
		os.Exit(70)
	}
	return faults
}

func (r repo) faults() (faults knobs.Faults) {
	text, _ := os.ReadFile(knobs.FaultsFile(r.root))
	_ = json.Unmarshal(text, &faults)
	return faults
}

func appendLine(path string, value any) {
	if file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644); err == nil {
		_ = json.NewEncoder(file).Encode(value)
		_ = file.Close()
	}
}
