package spark

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

func TestLabelsHashToTheirPartitions(t *testing.T) {
	// These are Spark 4.1's answers to SELECT hash(int(id)) FROM range(4).
	for x, want := range []int32{933211791, -559580957, 1765031574, -1823081949} {
		if got := hash(int32(x)); got != want {
			t.Errorf("hash(%d) = %d, want %d", x, got, want)
		}
	}
	for partition, label := range labels(100) {
		if x, err := strconv.Atoi(label); err != nil || (int(hash(int32(x)))-partition)%100 != 0 {
			t.Errorf("partition %d has the label %q", partition, label)
		}
	}
}

func TestPathsStayText(t *testing.T) {
	if got, want := addFile("/a b/';${x}\n/é-1"), "ADD FILE 'file:///a%20b/%27%3B%24%7Bx%7D%0A/%C3%A9-1'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAllowance(t *testing.T) {
	tests := []struct {
		settings settings
		mib      int64
		slots    int
	}{
		{settings{}, 384, 0},
		{settings{"spark.executor.memory": "10g", "spark.executor.cores": "4"}, 1024, 4},
		{settings{"spark.executor.memory": "4GB", "spark.executor.memoryOverheadFactor": "0.5"}, 2048, 0},
		{settings{"spark.executor.memoryOverhead": "700", "spark.executor.cores": "4", "spark.task.cpus": "2"}, 700, 2},
		{settings{"spark.master": "local[3,2]"}, 384, 3},
		{settings{"spark.master": "local[*]"}, 384, 0},
	}
	for _, test := range tests {
		if bytes, slots, err := test.settings.allowance(); err != nil || bytes != test.mib<<20 || slots != test.slots {
			t.Errorf("%v gives %d bytes for %d slots, and the error %v", test.settings, bytes, slots, err)
		}
	}
	if _, _, err := (settings{"spark.executor.memoryOverhead": "lots"}).allowance(); err == nil {
		t.Error("a size of lots was taken")
	}
}

func TestDiagnosis(t *testing.T) {
	const aborted = "Job aborted due to stage failure: "
	failed := "Subprocess exited with status 1. Error: <task-failed:" + hex.EncodeToString([]byte("a.csv:3: bad\nvalue")) + ">"
	for log, want := range map[string]string{
		"27/01/02 18:14:39 WARN Lost task: " + failed + "\nTime taken: 9 seconds":    "<nil>",
		aborted + failed + "\n\tat org.apache.spark.Task.run(Task.scala:1)":          "a.csv:3: bad\nvalue",
		"java.io.IOException: Stream closed\n" + aborted + "Master removed us\n\tat": "the job failed on Spark: " + aborted + "Master removed us",
		aborted + "results are bigger than spark.driver.maxResultSize":               "the result is too large",
	} {
		var d diagnosis
		for line := range strings.SplitSeq(log+"\nTime taken: 0.1 seconds", "\n") {
			d.add(line)
		}
		if got := fmt.Sprint(d.err()); !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngives %q, want %q", log, got, want)
		}
	}
}

func TestAbsenceIsClear(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, home := range []string{"", t.TempDir()} {
		t.Setenv("SPARK_HOME", home)
		if _, err := New("local", nil, nil); err == nil || !strings.Contains(err.Error(), "SPARK_HOME") {
			t.Errorf("with SPARK_HOME=%q the error is %v", home, err)
		}
	}
}
