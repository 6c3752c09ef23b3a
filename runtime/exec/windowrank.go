package exec

import "github.com/sqlc-gen/sqlc-gen/runtime/vec"

// ranks reports whether f depends only on where a row, its peers and its partition lie.
func (f WindowFunc) ranks() bool { return f <= Ntile }

// windowRanking evaluates the functions that rank.
type windowRanking struct {
	*windowSection
	call *WindowCall
}

func (r *windowRanking) begin() error { return nil }

func (r *windowRanking) evaluate(out []*vec.Vector, from, to int) error {
	ints := out[0].MakeInts(to - from)
	floats, starts := out[0].Floats(), r.partitions.starts
	switch partitions := r.partitions.of[from:to]; r.call.Func {
	case RowNumber:
		for i, p := range partitions {
			ints[i] = int64(from + i - starts[p] + 1)
		}
	case Rank:
		for i, p := range partitions {
			first, _ := r.peers.around(from + i)
			ints[i] = int64(first - starts[p] + 1)
		}
	case DenseRank:
		for i, p := range partitions {
			ints[i] = int64(r.first.groupsBefore) + int64(r.peers.of[from+i]-r.peers.of[max(0, starts[p])]) + 1
		}
	case PercentRank:
		for i, p := range partitions {
			first, _ := r.peers.around(from + i)
			floats[i] = float64(first-starts[p]) / float64(max(1, starts[p+1]-starts[p]-1))
		}
	case CumeDist:
		for i, p := range partitions {
			_, end := r.peers.around(from + i)
			floats[i] = float64(end-starts[p]) / float64(starts[p+1]-starts[p])
		}
	default:
		return r.ntile(out[0], from)
	}
	return nil
}

const errNtile = vec.Fault("the argument of ntile must be greater than zero")

// ntile deals each partition into tiles of one size, but for the first few, which have a row more.
func (r *windowRanking) ntile(out *vec.Vector, from int) error {
	counts := r.values(r.call.Args[0], vec.IntKind)
	for i := range out.Ints {
		tiles, null := counts.count(from + i)
		if null {
			out.Set(i, vec.NullValue)
			continue
		}
		if tiles <= 0 {
			return errNtile
		}
		start, end := r.partitions.around(from + i)
		row, size, larger := from+i-start, (end-start)/tiles, (end-start)%tiles
		if row < larger*(size+1) {
			out.Ints[i] = int64(row/(size+1) + 1)
		} else {
			out.Ints[i] = int64((row-larger)/size + 1)
		}
	}
	return nil
}
