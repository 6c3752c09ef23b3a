package program

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/sqlc-gen/sqlc-gen/runtime/mem"
)

// Settings bound what queries use.
type Settings struct {
	// Threads is the most that work on a query; 0 means one for each processor.
	Threads int
	// MemoryLimit is in bytes, for each query; 0 means most of the machine's or the container's memory.
	MemoryLimit int64
	// TempDir is where queries spill; "" means the system's temporary folder.
	TempDir string
}

// SettingNames lists the names that Set takes.
var SettingNames = []string{"threads", "memory_limit", "temp_dir"}

// MaxThreads bounds Settings.Threads, since each has buffers of its own.
const MaxThreads = 1024

// Set changes one setting, as SET and the flag of the same name do.
func (s *Settings) Set(name, value string) error {
	switch name {
	case "threads":
		n, err := strconv.Atoi(value)
		if err != nil || n < 1 || n > MaxThreads {
			return fmt.Errorf("threads must be a number from 1 to %d, not %q", MaxThreads, value)
		}
		s.Threads = n
	case "memory_limit":
		n, err := humanize.ParseBytes(value)
		if err != nil || n < 1 || n > math.MaxInt64/4 {
			return fmt.Errorf("the memory limit must be a size such as 500MB or 2GiB, not %q", value)
		}
		s.MemoryLimit = int64(n)
	case "temp_dir":
		s.TempDir = value
	}
	return nil
}

func (s *Settings) budget() *mem.Budget { return &mem.Budget{Limit: s.MemoryLimit, TempDir: s.TempDir} }
