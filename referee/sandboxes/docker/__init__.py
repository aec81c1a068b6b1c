"""The sandbox for macOS and Windows, and for bots that bring a Dockerfile.

    referee <-socket-> bridge <-attached stdin and stdout-> relay <-loopback-> bot
            (a referee's threads)                     (container 1)     (container 2)

No socket or folder is mounted, so the engine may run in a virtual machine. The bot's container
joins the relay's network, which is loopback alone, and its process namespace. So the bot's image
needs nothing of ours, and the bot cannot outlive the relay, which exits when its stdin closes.
"""
