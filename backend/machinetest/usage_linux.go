package machinetest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// stat returns the fields of a process's status line that follow its name.
func stat(pid int) []string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Fields(string(line[strings.LastIndex(string(line), ")")+1:]))
}

// Descendants lists the processes below one.
func Descendants(parent int) (all []int) {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		pid, _ := strconv.Atoi(filepath.Base(dir))
		if fields := stat(pid); len(fields) > 1 && fields[1] == strconv.Itoa(parent) {
			all = append(append(all, pid), Descendants(pid)...)
		}
	}
	return all
}

var pssLine = regexp.MustCompile(`(?m)^Pss:\s+(\d+) kB`)

// PSS is the memory of processes in MiB, with shared pages divided among those who share them.
func PSS(pids ...int) (mebibytes float64) {
	for _, pid := range pids {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		if match := pssLine.FindSubmatch(rollup); match != nil {
			kilobytes, _ := strconv.ParseFloat(string(match[1]), 64)
			mebibytes += kilobytes / 1024
		}
	}
	return mebibytes
}

// CPU is the processor time of a process itself, and of the children that it has waited for.
// The clock ticks a hundred times a second.
func CPU(pid int) (own, children time.Duration) {
	fields := stat(pid)
	ticks := func(i int) time.Duration {
		n, _ := strconv.Atoi(fields[i])
		return time.Duration(n) * 10 * time.Millisecond
	}
	return ticks(11) + ticks(12), ticks(13) + ticks(14)
}

var peakLine = regexp.MustCompile(`(?m)^VmHWM:\s+(\d+) kB`)

// PeakRSS is the most memory that a process has held so far, in MiB. Shared pages count in full.
func PeakRSS(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	kilobytes, _ := strconv.ParseFloat(string(peakLine.FindSubmatch(status)[1]), 64)
	return kilobytes / 1024
}
