import 'zone.js';
import '@angular/compiler';
import {Component, signal} from '@angular/core';
import {bootstrapApplication} from '@angular/platform-browser';

class Counter {
  step = 1;
  total = signal(0);

  add() {
    this.total.update(total => total + this.step);
  }
}
Component({selector: 'app-counter', inputs: ['step'], template: '<button (click)="add()">Add</button><p>{{total()}} added</p>'})(Counter);

class App {}
Component({selector: 'div', imports: [Counter], template: '<app-counter [step]="2" />'})(App);

bootstrapApplication(App);
