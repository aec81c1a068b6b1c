import time

choose = time.sleep(120)
