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
func reach(step string) knobs.Faults {
	call := knobs.Call{Step: step, Root: flag("repo"), PID: os.Getpid(), Args: os.Args[1:]}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "AOCI_") && value != "" {
			call.Variables = append(call.Variables, name)
		}
	}
	appendLine(os.Getenv(knobs.LogVariable), call)

	faults := readFaults()
	time.Sleep(faults.Delay[step])
	for slices.Contains(faults.Hold, step) {
		time.Sleep(20 * time.Millisecond)
		faults = readFaults()
	}
	if slices.Contains(faults.Crash, step) {
		os.Exit(70)
	}
	return faults
}

func readFaults() (faults knobs.Faults) {
	text, _ := os.ReadFile(knobs.FaultsFile(flag("repo")))
	_ = json.Unmarshal(text, &faults)
	return faults
}

// appendLine does nothing where it cannot, as for the path "".
func appendLine(path string, value any) {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err == nil {
		_ = json.NewEncoder(file).Encode(value)
		_ = file.Close()
	}
}
