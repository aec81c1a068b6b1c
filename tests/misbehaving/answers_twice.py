import raw

choose = raw.speak(lambda decisions: [raw.answers(decisions)] * 2)
