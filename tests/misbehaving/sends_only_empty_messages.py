import raw

choose = raw.speak(lambda decisions: [b""] * 20_000)
