import raw

choose = raw.speak(lambda decisions: [raw.answers(decisions)], version=99)
