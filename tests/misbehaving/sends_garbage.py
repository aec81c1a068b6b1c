import raw

choose = raw.speak(lambda decisions: [b"\xff\xff\xff\xff"])
