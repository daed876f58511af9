package author

import (
	"cmp"
	"path"
	"slices"
)

const (
	// packetBytes is the most source in one request: about 32,000 tokens.
	packetBytes = 128 << 10
	// A packet is not closed before it holds this much, or the opening would be a large share of all that is sent.
	leastPacketBytes = 64 << 10
	// The model writes a packet's entries one after another, so their number decides the wait.
	leastPacketSubjects, mostPacketSubjects = 12, 48
	// Packets are sized for the default number of requests at once, so the estimate does not depend on a setting.
	usualRequestsAtOnce = 16
)

// packet is the subjects of one request.
type packet []*subject

// pack puts subjects that lie near each other into packets of similar size. With several packets,
// the first is one small subject: it finds a bad key, or an unfit model, for the price of one request.
func pack(subjects []*subject) []packet {
	var fresh []*subject
	var mended []packet
	for _, s := range subjects {
		if s.refused != nil {
			mended = append(mended, packet{s})
		} else {
			fresh = append(fresh, s)
		}
	}
	slices.SortFunc(fresh, func(a, b *subject) int {
		return cmp.Or(cmp.Compare(path.Dir(a.path), path.Dir(b.path)), cmp.Compare(a.path, b.path))
	})
	packets := fill(fresh)
	if len(packets) <= 1 {
		return append(packets, mended...)
	}
	smallest := slices.MinFunc(fresh, func(a, b *subject) int { return cmp.Compare(a.size(), b.size()) })
	packets = fill(slices.DeleteFunc(fresh, func(s *subject) bool { return s == smallest }))
	// The longest answers start first, so that none of them is the last to finish.
	slices.SortStableFunc(packets, func(a, b packet) int { return cmp.Compare(len(b), len(a)) })
	return slices.Concat([]packet{{smallest}}, packets, mended)
}

func fill(subjects []*subject) []packet {
	share := max(ceilDiv(len(subjects), usualRequestsAtOnce), leastPacketSubjects)
	var packets []packet
	var open packet
	size := 0
	for _, s := range subjects {
		hasItsShare := len(open) >= share && size >= leastPacketBytes
		isFull := len(open) == mostPacketSubjects || size+s.size() > packetBytes
		if len(open) > 0 && (hasItsShare || isFull) {
			packets = append(packets, open)
			open, size = nil, 0
		}
		open = append(open, s)
		size += s.size()
	}
	if len(open) > 0 {
		packets = append(packets, open)
	}
	return packets
}

// size is the number of bytes of source that are sent for the subject.
func (s *subject) size() int {
	return min(len(cmp.Or(s.diff, s.text)), s.byteLimit)
}

func ceilDiv(n, by int) int { return (n + by - 1) / by }
