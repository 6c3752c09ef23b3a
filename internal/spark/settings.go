package spark

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/sqlc-gen/sqlc-gen/codegen/toolchain"
)

// settings holds what Spark says it was given, whether by --conf or by its own files.
type settings map[string]string

// read takes a line that SET printed.
func (s settings) read(line []byte) error {
	name, value, _ := strings.Cut(string(line), "\t")
	s[name] = value
	return nil
}

var localThreads = regexp.MustCompile(`^local(?:$|\[(\d+))`)

// allowance returns the bytes that an executor may use outside its heap, by Spark's own rule,
// and the number of tasks that share them, or 0 for one a processor.
func (s settings) allowance() (bytes int64, slots int, err error) {
	heap, heapErr := s.size("spark.executor.memory", "1g")
	least, leastErr := s.size("spark.executor.minMemoryOverhead", "384m")
	factor, factorErr := strconv.ParseFloat(cmp.Or(s["spark.executor.memoryOverheadFactor"], "0.1"), 64)
	bytes, err = s.size("spark.executor.memoryOverhead", strconv.FormatInt(max(least, int64(float64(heap)*factor)), 10)+"b")

	cores := s["spark.executor.cores"]
	if local := localThreads.FindStringSubmatch(s["spark.master"]); local != nil {
		cores = cmp.Or(local[1], "0")
	}
	slots, coresErr := strconv.Atoi(cmp.Or(cores, "0"))
	perTask, perTaskErr := strconv.Atoi(cmp.Or(s["spark.task.cpus"], "1"))
	if slots > 0 {
		slots = max(1, slots/max(1, perTask))
	}
	return bytes, slots, errors.Join(err, heapErr, leastErr, factorErr, coresErr, perTaskErr)
}

// size reads one of Spark's sizes, whose units are binary, and MiB if there is none.
func (s settings) size(name, fallback string) (int64, error) {
	text := strings.ToLower(strings.TrimSpace(cmp.Or(s[name], fallback)))
	number := strings.TrimRight(text, "kmgtpib")
	unit := cmp.Or(text[len(number):], "m")[:1]
	if unit != "b" {
		unit += "ib"
	}
	bytes, err := humanize.ParseBytes(number + unit)
	if err != nil {
		return 0, fmt.Errorf("%s must be a size such as 512m or 2g, not %q", name, text)
	}
	return int64(bytes), nil
}

// target returns the executors' system: Linux on this kind of processor, unless they are this machine or a setting names another.
func (s settings) target() toolchain.Target {
	if system, arch, given := strings.Cut(s["spark.sqlcgen.target"], "/"); given {
		return toolchain.Target{OS: system, Arch: arch}
	}
	if strings.HasPrefix(s["spark.master"], "local") {
		return toolchain.Native
	}
	return toolchain.Target{OS: "linux", Arch: toolchain.Native.Arch}
}
