import raw

choose = raw.speak(lambda decisions: [None])
