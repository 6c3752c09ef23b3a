package distribute

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"
)

// Options size the tasks.
type Options struct {
	// SplitBytes is how much of a table's files one task reads. The other sizes follow from it. 0 means 128 MiB.
	SplitBytes int64
	// Partitions, if not 0, is the number of tasks after each exchange by hash.
	Partitions int
	// OneWriter has the last stage give all the rows in one task,
	// and WriteBy all that are equal in these columns of the result.
	OneWriter bool
	WriteBy   []int
}

// Split returns SplitBytes, or its default.
func (o Options) Split() int64 { return cmp.Or(o.SplitBytes, 128<<20) }

// The bounds of the settings. The largest split keeps what one task sends to another well below Spark's 2 GB.
const (
	maxPartitions      = 10_000
	minSplit, maxSplit = 1 << 10, 512 << 20
)

// SettingNames lists the names that Set takes.
var SettingNames = []string{"shuffle_partitions", "split_size"}

// Set changes one setting, as SET does.
func (o *Options) Set(name, value string) error {
	if name == "split_size" {
		n, err := humanize.ParseBytes(value)
		if err != nil || n < minSplit || n > maxSplit {
			return fmt.Errorf("split_size must be a size from %s to %s, not %q", humanize.IBytes(minSplit), humanize.IBytes(maxSplit), value)
		}
		o.SplitBytes = int64(n)
		return nil
	}
	n, err := strconv.Atoi(value)
	if value != "auto" && (err != nil || n < 1 || n > maxPartitions) {
		return fmt.Errorf("shuffle_partitions must be auto or a number from 1 to %d, not %q", maxPartitions, value)
	}
	o.Partitions = n
	return nil
}
