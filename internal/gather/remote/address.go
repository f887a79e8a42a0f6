// Package remote reaches machines over SSH, and runs commands there.
package remote

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation"
)

const sshPort = 22

// Address is where a machine's sshd listens. The zero value is nowhere.
type Address struct {
	host string
	port uint16
}

// AddressOf is port 22 of an IP address.
func AddressOf(ip netip.Addr) Address { return AddressAt(netip.AddrPortFrom(ip, sshPort)) }

// AddressAt is an IP address and port. An invalid one gives the zero Address.
func AddressAt(endpoint netip.AddrPort) Address {
	if !endpoint.IsValid() {
		return Address{}
	}
	return Address{endpoint.Addr().String(), endpoint.Port()}
}

// ParseAddresses reads lists that are separated by commas or spaces. It keeps each address once.
func ParseAddresses(lists ...string) ([]Address, error) {
	var addresses []Address
	for _, text := range strings.FieldsFunc(strings.Join(lists, ","), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		address, ok := parseAddress(text)
		if !ok {
			return nil, fmt.Errorf("%q is not an address; give a host name or an IP address, with a port as HOST:PORT or [IPV6]:PORT and without a user", text)
		}
		if !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses, nil
}

func parseAddress(text string) (Address, bool) {
	host, portText, err := net.SplitHostPort(text)
	if err != nil {
		host, portText = text, strconv.Itoa(sshPort)
		if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
			host = host[1 : len(host)-1]
		}
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || port == 0 {
		return Address{}, false
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return Address{ip.String(), uint16(port)}, ip.Zone() == "" || isName(ip.Zone())
	}
	// Digits and dots alone are a mistyped IP address.
	return Address{strings.ToLower(host), uint16(port)}, isName(host) && strings.Trim(host, "0123456789.") != ""
}

func isName(text string) bool {
	return len(validation.IsDNS1123Subdomain(strings.ToLower(strings.TrimSuffix(text, ".")))) == 0
}

// IsZero reports whether there is no address.
func (a Address) IsZero() bool { return a == Address{} }

// String leaves out the usual port.
func (a Address) String() string {
	if a.port == sshPort {
		return a.host
	}
	return a.hostPort()
}

func (a Address) hostPort() string { return net.JoinHostPort(a.host, strconv.Itoa(int(a.port))) }
