package awstest

const longestToken = 64

// receipt is what a client token was first used for.
type receipt struct {
	params string
	body   []byte
}

// once answers a repeated client token with the resource that it made, in whatever state that is by now.
func (c call) once(answer func(call) reply) reply {
	token := c.params.Get("ClientToken")
	if token == "" {
		return answer(c)
	}
	if len(token) > longestToken {
		return c.refuse("InvalidParameterValue", "a client token has at most %d characters", longestToken)
	}
	key, params := c.region+c.action+token, c.params.Encode()
	switch earlier, used := c.account.tokens[key]; {
	case used && earlier.params != params:
		return c.refuse("IdempotentParameterMismatch", "the client token was used with other arguments")
	case used:
		return c.replay(parse(earlier.body))
	}
	result := answer(c)
	if result.ok() {
		c.account.tokens[key] = receipt{params, result.bytes()}
	}
	return result
}

func (c call) replay(doc *node) reply {
	if k := kindMadeBy(c.operation()); k != nil {
		if now := c.lookUp(k, doc.get(k.id)); now != nil {
			k.stateIn(doc).text = k.stateIn(now).text
		}
	}
	return c.succeed(doc.kids...)
}
