package webhooks

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
)

// These tests connect nowhere: control is only asked about each address.
func expectGuard(t *testing.T, g guard, allowed bool, addresses string) {
	t.Helper()
	for text := range strings.FieldsSeq(addresses) {
		dialled := netip.AddrPortFrom(netip.MustParseAddr(text), 443).String()
		if err := g.control("tcp", dialled, nil); errors.Is(err, errBlocked) == allowed {
			t.Errorf("%s gets %v", text, err)
		}
	}
}

func TestOnlyPublicAddressesAreDialled(t *testing.T) {
	expectGuard(t, nil, false, `
		0.0.0.0 0.1.2.3 127.0.0.1 127.255.255.254 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 100.127.255.255
		169.254.0.1 169.254.255.255 168.63.129.16 192.0.0.8 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
		:: ::1 fe80::1 fe80::1%eth0 fec0::1 fc00::1 fd12:3456::1 ff02::1 2001:db8::1
		::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:169.254.0.1 ::127.0.0.1 ::ffff:0:10.0.0.1
		64:ff9b::10.0.0.1 64:ff9b::169.254.0.1 64:ff9b:1::1 2002:a00:1::1 2002:a00:1::1%eth0 2001:0:a00:1::1`)
	expectGuard(t, nil, true, `
		9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 223.255.255.254
		2600::1 2a00::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1`)
	if guard(nil).control("tcp", "name.invalid:443", nil) == nil {
		t.Error("what is no address passes")
	}
}

func TestTheOperatorAllowsOnlyWhatTheyList(t *testing.T) {
	g := guard{netip.MustParsePrefix("10.1.0.0/16"), netip.MustParsePrefix("fd00:1::/32")}
	expectGuard(t, g, true, "10.1.2.3 ::ffff:10.1.2.3 fd00:1::5 11.0.0.1")
	expectGuard(t, g, false, "10.2.0.1 127.0.0.1 169.254.0.1 fd00:2::5")
}
