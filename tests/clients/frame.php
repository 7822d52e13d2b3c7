<?php
// CODE
