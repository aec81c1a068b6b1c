import raw

choose = raw.speak(lambda decisions: [b"\x7a\x03new", raw.answers(decisions) + b"\x7a\x03new"])
