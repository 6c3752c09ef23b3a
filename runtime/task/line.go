package task

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"io"
	"math"
	"strconv"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// Tasks talk in lines of text, which is all that Spark's TRANSFORM carries.
//
//	line     task TAB (base64(header body) | Start) NEWLINE
//	body     a compressed block of rows, or a Report

// Start is the message that only starts its task, since Spark starts none that has no input.
// It is not empty, because Spark would make that a NULL.
const Start = "start"

// Everyone is the number in a line that every task of the next stage is to get.
const Everyone = -1

// header places a message among all that a task gets.
type header struct {
	Stage, Sender, Sequence int32
	IsReport                bool
}

const errDamagedLine = vec.Fault("a line of rows from another task is damaged")

// lineWriter writes the lines of one task.
type lineWriter struct {
	out  io.Writer
	next header

	message, line []byte
}

// send returns the length of the line.
func (w *lineWriter) send(task int, body []byte) (_ int, err error) {
	if w.message, err = binary.Append(w.message[:0], binary.LittleEndian, w.next); err != nil {
		return 0, err
	}
	w.next.Sequence++
	w.message = append(w.message, body...)
	w.line = append(strconv.AppendInt(w.line[:0], int64(task), 10), '\t')
	w.line = append(base64.StdEncoding.AppendEncode(w.line, w.message), '\n')
	return w.out.Write(w.line)
}

// parseLine returns a line's task, and appends its message to dst.
func parseLine(dst, line []byte) (task int, message []byte, err error) {
	number, text, _ := bytes.Cut(line, []byte{'\t'})
	if task, err = strconv.Atoi(string(number)); err == nil && string(text) != Start {
		message, err = base64.StdEncoding.AppendDecode(dst, text)
	}
	if err != nil {
		return 0, nil, errDamagedLine
	}
	return task, message, nil
}

// NewScanner reads lines of any length.
func NewScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 1<<20), math.MaxInt32)
	return lines
}
